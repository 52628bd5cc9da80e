#include "codec/confluence/model/vocabulary.hpp"
