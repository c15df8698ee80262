bk_library(ui . adapter adoption doctor probe supervisor Qt6::Widgets)
