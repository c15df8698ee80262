bk_library(ui . ipc clients supervisor Qt6::Widgets)
