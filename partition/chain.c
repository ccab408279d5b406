#include "partition/chain.h"

#include "base/phase.h"

void meter_start(job *job, bool is_serial, chain_meter *meter) {
  *meter = (chain_meter){.is_serial = is_serial};
  if (!job->verbose || job->is_metered)
    return;
  meter->job = job;
  meter->before = cpu_clock(job);
  job->is_metered = true;
}

void meter_stop(chain_meter *meter) {
  job *job = meter->job;
  if (!job)
    return;
  cpu_time now = cpu_clock(job);
  uint64_t chain = meter->is_serial ? meter->work : meter->chain;
  job->clock_offset.work += meter->before.work + meter->work - now.work;
  job->clock_offset.chain += meter->before.chain + chain - now.chain;
  job->is_metered = false;
}

uint64_t step_begin(const chain_meter *meter) { return meter->job ? thread_nanoseconds() : 0; }

uint64_t step_end(chain_meter *meter, uint64_t begun, uint64_t chain) {
  if (!meter->job)
    return 0;
  uint64_t taken = thread_nanoseconds() - begun, longest = meter->chain;
  meter->work += taken;
  chain += taken;
  while (longest < chain && !atomic_compare_exchange_weak(&meter->chain, &longest, chain))
    continue;
  return chain;
}
