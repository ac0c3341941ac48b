find_package(tomlplusplus REQUIRED)

drawcost_layer(models LINKS tomlplusplus::tomlplusplus)

file(GLOB_RECURSE model_files CONFIGURE_DEPENDS *.toml)
drawcost_embed(models FUNCTION built_in_models FILES ${model_files})
