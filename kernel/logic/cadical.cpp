#include "kernel/logic/cadical.h"

#include <cadical.hpp>
#include <memory>
#include <mutex>
#include <new>

struct cadical : CaDiCaL::Terminator {
  std::unique_ptr<CaDiCaL::Solver> solver;
  bool (*should_stop)(void *) = nullptr;
  void *context = nullptr;

  bool terminate() override { return should_stop(context); }

  /* A solver that has thrown cannot even be destroyed safely, so it is abandoned. */
  template <typename Call> void guard(Call call) noexcept {
    try {
      if (solver)
        call(*solver);
    } catch (const std::bad_alloc &) {
      static_cast<void>(solver.release()); // NOLINT(bugprone-unused-return-value)
    }
  }
};

cadical *cadical_new(bool (*should_stop)(void *context), void *context) {
  /* The constructor writes to tables that all of CaDiCaL's solvers share. */
  static std::mutex constructing;
  try {
    auto sat = std::make_unique<cadical>();
    sat->should_stop = should_stop;
    sat->context = context;
    const std::lock_guard<std::mutex> lock(constructing);
    sat->solver = std::make_unique<CaDiCaL::Solver>();
    sat->solver->set("quiet", 1);
    sat->solver->set("lucky", 0);
    sat->solver->set("phase", 0);
    sat->solver->set("profile", 0); /* it asks the system for the time in every call */
    sat->solver->connect_terminator(sat.get());
    return sat.release();
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

void cadical_free(cadical *sat) { delete sat; }

void cadical_add(cadical *sat, int literal) {
  sat->guard([=](CaDiCaL::Solver &solver) { solver.add(literal); });
}

void cadical_prefer(cadical *sat, int literal) {
  sat->guard([=](CaDiCaL::Solver &solver) { solver.phase(literal); });
}

int cadical_solve(cadical *sat, const int *assumed, size_t count, int conflicts) {
  int result = CADICAL_FAILED;
  sat->guard([&](CaDiCaL::Solver &solver) {
    for (size_t i = 0; i < count; i++)
      solver.assume(assumed[i]);
    solver.limit("conflicts", conflicts);
    int found = solver.solve();
    /* The first question about a result completes it, which takes memory. */
    if (found == CADICAL_YES)
      solver.val(1);
    else if (found == CADICAL_NO && count)
      solver.failed(assumed[0]);
    result = found;
  });
  return result;
}

bool cadical_value(cadical *sat, int literal) {
  int variable = literal < 0 ? -literal : literal;
  return (sat->solver->val(variable) > 0) == (literal > 0);
}

bool cadical_blames(cadical *sat, int literal) { return sat->solver->failed(literal); }
