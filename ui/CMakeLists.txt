bk_library(ui . doctor probe supervisor Qt6::Widgets)
