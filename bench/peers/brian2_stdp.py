"""The network of `brain bench stdp` in Brian2's compiled mode. Prints one line of JSON."""
import argparse
import json
import tempfile

import brian2 as b
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--neurons", type=int, default=1000)
parser.add_argument("--threads", type=int, default=1)
args = parser.parse_args()

b.set_device("cpp_standalone", build_on_run=False)
b.prefs.core.default_float_dtype = np.float32
b.prefs.devices.cpp_standalone.openmp_threads = args.threads if args.threads > 1 else 0
b.seed(1)

# Each trace belongs to a cell, as it does in ours, which is faster than Brian2's usual trace for each synapse.
sources = b.NeuronGroup(10_000, "dx/dt = -x / (20*ms) : 1", threshold="rand() < 15*Hz*dt", reset="x += 1", method="exact")
cells = b.NeuronGroup(
    args.neurons,
    """dv/dt = (-74 - v - ge * v) / (10*ms) : 1
       dge/dt = -ge / (5*ms) : 1
       dy/dt = -y / (20*ms) : 1""",
    threshold="v > -54", reset="v = -60; y += 1", method="euler")
cells.v = -60
synapses = b.Synapses(sources, cells, "w : 1",
                      on_pre="ge_post += w; w = clip(w - 1.05e-4 * y_post, 0, 0.01)",
                      on_post="w = clip(w + 1e-4 * x_pre, 0, 0.01)")
synapses.connect(j="k for k in sample(N_post, p=0.1)")
synapses.w = "0.01 * rand()"
spikes = b.SpikeMonitor(cells, record=False)
b.run(1 * b.second)

with tempfile.TemporaryDirectory() as folder:
    b.device.build(directory=folder, run=False, with_output=False)
    times = []
    for _ in range(2):
        b.device.run(directory=folder, with_output=False)
        times.append(b.device._last_run_time)
    print(json.dumps({"runSeconds": min(times), "meanRateHz": int(spikes.num_spikes) / args.neurons}))
