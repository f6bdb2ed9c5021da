#pragma once

// The hosted library. Files are read by perdure/io/, and pictures drawn by perdure/plot/.

#include "perdure/core/version.hpp"
#include "perdure/geometry/kinds.hpp"
#include "perdure/geometry/precomputed.hpp"
#include "perdure/geometry/spanning_tree.hpp"
#include "perdure/geometry/sparse_edges.hpp"
#include "perdure/geometry/with_metric.hpp"
#include "perdure/learning/distillation.hpp"
#include "perdure/learning/hopkins_loss.hpp"
#include "perdure/persistence/rips.hpp"
#include "perdure/persistence/signal.hpp"
#include "perdure/stats/baselines.hpp"
#include "perdure/stats/hopkins.hpp"
#include "perdure/summaries/diagram_distance.hpp"
#include "perdure/summaries/exact_landscape.hpp"
#include "perdure/summaries/landscape.hpp"
#include "perdure/summaries/persistence_image.hpp"
#include "perdure/summaries/picture_images.hpp"
#include "perdure/summaries/silhouette.hpp"
#include "perdure/support/random.hpp"
