#include "codec/confluence/model/origins.hpp"
