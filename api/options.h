/* The one table of options. */
#pragma once

#include "model/settings.h"

settings default_settings(void);
