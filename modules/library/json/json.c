#include "json_module.h"

KILN_MODULE(json,
            .members = KILN_MEMBERS(KILN_FUNCTION("_scan", kiln_json_scan, KILN_ANY("decoder"),
                                                  KILN_TEXT("s"), KILN_INT("idx")),
                                    KILN_FUNCTION("_encode", kiln_json_encode, KILN_ANY("encoder"),
                                                  KILN_ANY("o"))));
