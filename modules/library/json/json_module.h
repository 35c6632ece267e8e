// The two halves of `json` that are in C. Each reads its options from the attributes of an object.
#ifndef KILN_JSON_MODULE_H
#define KILN_JSON_MODULE_H

#include <kiln/unicode.h>

// (decoder, text, index) -> (value, the index after it)
KilnValue kiln_json_scan(KilnVm *vm, void *state, const KilnArg *args);
// (encoder, value) -> str
KilnValue kiln_json_encode(KilnVm *vm, void *state, const KilnArg *args);

#endif
