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
# Ten minutes before the time is up, the ranks are told to save their work and stop.
#SBATCH --signal=USR1@600
set -euo pipefail

game=${1:?name the game}
tables=${2:?name the folder of the tables}

# The binary must have been built with `--features mpi`, against this cluster's MPI.
status=0
srun --mpi=pmix --cpu-bind=none --kill-on-bad-exit \
  knightbreak build "$game" --mpi --tables "$tables" --checkpoint 1800 || status=$?

# 130 means that the work is saved. A job that was cancelled does not get this far.
if ((status == 130)); then
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
