#include "codec/confluence/model/words.hpp"
