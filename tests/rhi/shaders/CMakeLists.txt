firn_add_shader(test_support affine affine.comp)
firn_add_shader(test_support affine_negated affine.comp DEFINES NEGATE)
