#!/bin/bash
# One picture on many nodes: each task of an array renders a shard, and the last to finish merges them.
#
#     sbatch --array=0-7 render.sbatch poster.png room.glb --size 8192x4608 --spp 4096
#
# A task that is requeued, preempted or out of time goes on from its checkpoint, as does the same command submitted
# again. Add what the cluster needs, such as --gpus=1 and --time. FIRN names the program if it is not on the path.
#SBATCH --job-name=firn
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

firn=${FIRN:-firn}
picture=$1
parts=$picture.parts
mkdir -p "$parts"

# Slurm sends SIGTERM to the step before it kills it, which is when firn saves.
srun --ntasks=1 "$firn" render --shard auto "${@:2}" -o "$parts/{shard}.exr" --checkpoint "$parts/{shard}.film"

# A shard appears whole or not at all. If two tasks finish together, both write the same picture.
shards=("$parts"/*.exr)
if ((${#shards[@]} >= SLURM_ARRAY_TASK_COUNT)); then
    "$firn" merge -o "$picture" -- "${shards[@]}"
fi
