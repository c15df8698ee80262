#include "adoption/Definition.h"
