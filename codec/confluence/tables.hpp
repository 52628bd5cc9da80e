#include "codec/confluence/model/tables.hpp"
