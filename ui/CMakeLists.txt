bk_library(ui . adapter adoption doctor oauth probe supervisor Qt6::Widgets)

qt_add_resources(icon_resources ${PROJECT_SOURCE_DIR}/resources/icons.qrc)
target_sources(ui PRIVATE ${icon_resources})
