// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// convolutions.cpp
Lowering conv, conv_transpose;

// pools.cpp
Lowering max_pool, avg_pool;

// normalisations.cpp
Lowering batch_norm, instance_norm, group_norm, layer_norm, rms_norm, normalize, cosine_similarity;

// layers.cpp
Lowering linear, embedding, one_hot, pixel_shuffle, pixel_unshuffle;

// attention.cpp
Lowering scaled_dot_product_attention;

// activations.cpp
Lowering leaky_relu, prelu, relu6, hardtanh, hardsigmoid, hardswish, elu, selu, celu, softplus,
    logsigmoid, softsign, mish, glu;

// softmax.cpp
Lowering softmax, log_softmax;

// sampling.cpp
Lowering grid_sample, affine_grid;

}  // namespace oplane::ops
