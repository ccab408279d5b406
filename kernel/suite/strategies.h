#pragma once

#include "kernel/machine/strategies.h"
#include "kernel/params/strategies.h"
#include "kernel/spec/strategies.h"
