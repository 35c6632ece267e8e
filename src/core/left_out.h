// Leaving built-in functions and methods out of a tight image, whose Python never names them.
//
// KILN_OPTION_LEFT_OUT lists them, as ",name,name,". The compiler folds the search of that list,
// so a table refers to kn_left_out() in their place, and the linker drops what only they used.
#ifndef KILN_LEFT_OUT_H
#define KILN_LEFT_OUT_H

#include <kiln/module.h>

// Raises NotImplementedError.
KilnValue kn_left_out(KilnVm *vm, void *object, const KilnArg *args);
KilnValue kn_left_out_property(KilnVm *vm, void *object);
extern const KnParameter kn_any_parameters[];

#ifndef KILN_OPTION_LEFT_OUT
#define KN_UNLESS_LEFT_OUT(name, kept, otherwise) kept
#else
#define KN_UNLESS_LEFT_OUT(name, kept, otherwise) \
    (__builtin_strstr(KILN_OPTION_LEFT_OUT, "," name ",") ? (otherwise) : (kept))

#undef KILN_FUNCTION
#undef KILN_METHOD
#undef KILN_CLASS_METHOD
#undef KILN_PROPERTY
#define KILN_FUNCTION(name, ...) KN_LISTED(kn_native_type, name, __VA_ARGS__, {0})
#define KILN_METHOD(name, ...) KN_LISTED(kn_method_type, name, __VA_ARGS__, {0})
#define KILN_CLASS_METHOD(name, ...) KN_LISTED(kn_class_method_type, name, __VA_ARGS__, {0})
#define KILN_PROPERTY(name, get, set)                                                         \
    KN_MEMBER(kn_accessor_type, name,                                                         \
              .property = {KN_UNLESS_LEFT_OUT(name, (KilnGetter)(get), kn_left_out_property), \
                           KN_UNLESS_LEFT_OUT(name, (KilnSetter)(set), (KilnSetter)0)})
#define KN_LISTED(type, name, function, ...) \
    KN_OPTIONAL_NATIVE(type, name, function, ((const KnParameter[]){__VA_ARGS__}))
#endif

#define KN_OPTIONAL_NATIVE(type, name, function, parameters)              \
    KN_MEMBER(type, name,                                                 \
              .native = {KN_UNLESS_LEFT_OUT(name, function, kn_left_out), \
                         KN_UNLESS_LEFT_OUT(name, parameters, kn_any_parameters)})

// A class among the built-ins. One that is left out is not there at all.
#define KN_OPTIONAL_CLASS(name, type) KN_UNLESS_LEFT_OUT(name, &(type), (const KilnType *)NULL)

#endif
