/* Reading back what `count` wrote as JSON. */
#pragma once

#include "base/job.h"
#include "base/text.h"
#include "model/report.h"

/* Each line is one shard's count. Adds them up, in the job's arena. */
cm_status read_figure_sums(job *job, slice lines, figure_list *figures);
