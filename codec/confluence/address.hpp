#include "codec/confluence/model/address.hpp"
