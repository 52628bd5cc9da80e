#include "codec/confluence/xml/xml.hpp"
