bk_library(ui . adapter adoption auth doctor probe supervisor Qt6::Widgets)
