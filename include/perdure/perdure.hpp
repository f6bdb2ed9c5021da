#pragma once

// The hosted library. Files are read by perdure/io/, and pictures drawn by perdure/plot/.

#include "perdure/core/version.hpp"
#include "perdure/geometry/point_cloud.hpp"
#include "perdure/persistence/diagram.hpp"
#include "perdure/support/random.hpp"
