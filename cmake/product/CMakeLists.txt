# The project that `kiln build` configures. The command has run the generator already, so that
# faults in a product are reported in its own words and an edit seldom needs a new configuration.
cmake_minimum_required(VERSION 3.21)
project(KilnProduct LANGUAGES C)

find_package(Kiln CONFIG REQUIRED)
set(KILN_PLAN "${PRODUCT_PLAN}")
kiln_add_app(product "${PRODUCT_FOLDER}" ${PRODUCT_OPTIONS})
target_link_options(product PRIVATE LINKER:-Map=product.map)
