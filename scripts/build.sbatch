#!/usr/bin/env bash
# A build on a Slurm cluster: `sbatch scripts/build.sbatch 6x6r3 /shared/tables`.
#
# One rank runs on each machine, with a thread on each core. The folder must be on a file system
# that all machines share. Before its time is up it saves and requeues itself. If it ends in any
# other way, submit it again, with any number of machines.
#SBATCH --job-name=knightbreak
#SBATCH --nodes=16
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=24:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# Ten minutes before the time is up, the ranks are told to save their work and stop. MPICH has a use
# of its own for SIGUSR1.
#SBATCH --signal=USR2@600
set -euo pipefail

game=${1:?name the game}
tables=${2:?name the folder of the tables}

# The binary must have been built with `--features mpi`, against this cluster's MPI.
status=0
srun --mpi=pmix --cpu-bind=none --kill-on-bad-exit \
  knightbreak build "$game" --mpi --tables "$tables" --checkpoint 1800 || status=$?

# 130 means that the work is saved. The job goes on only if the warning can have stopped it, which
# may come a minute early; otherwise a person did. Slurm 22 and older do not set the variable.
if ((status == 130)); then
  end=${SLURM_JOB_END_TIME:-$(date +%s -d "$(SLURM_TIME_FORMAT=standard squeue -h -j "$SLURM_JOB_ID" -o %e)")}
  if ((end - $(date +%s) <= 600 + 60)); then
    scontrol requeue "$SLURM_JOB_ID"
  fi
fi
exit "$status"
