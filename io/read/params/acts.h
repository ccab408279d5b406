/* What the two formats of NIST's ACTS share. */
#pragma once

#include "io/read/params/declare.h"

/* Reads all of `text` as one constraint, and declares it at `where`. */
cm_status acts_read_constraint(declarations *declared, scanner text, location where);

/* A model's file has no place for tests here, so say that they are left out. */
void acts_warn_of_tests(job *job, location where);
