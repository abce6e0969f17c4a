# Sourced by .ci/run. Installs the peers that the tfjs and browser suites need, apart from the lockfile: their install
# scripts download or compile for minutes, which a plain `npm install` must never do.

brain_cache="${XDG_CACHE_HOME:-$HOME/.cache}/brain"
tfjs_peers="$brain_cache/peers-tfjs-4.22.0-gpujs-2.24.1"
tfjs_package="$tfjs_peers/node_modules/@tensorflow/tfjs-node-gpu"
libtensorflow="$brain_cache/libtensorflow-2.13.1"

[ -e "$libtensorflow/lib/libtensorflow.so" ] || micromamba create -q -y -p "$libtensorflow" -c conda-forge libtensorflow=2.13.1

# The real package's binding, built against the CPU library.
if [ ! -e "$tfjs_package/lib/napi-v8/tfjs_binding.node" ]; then
  mkdir -p "$tfjs_peers"
  npm install --prefix "$tfjs_peers" --ignore-scripts --omit=optional @tensorflow/tfjs-node-gpu@4.22.0 gpu.js@2.24.1 node-gyp@11
  mkdir -p "$tfjs_package/deps"
  ln -sfn "$libtensorflow/include" "$tfjs_package/deps/include"
  ln -sfn "$libtensorflow/lib" "$tfjs_package/deps/lib"
  "$tfjs_peers/node_modules/.bin/node-gyp" rebuild --directory="$tfjs_package" --loglevel=error \
    --nodedir="$(dirname "$(dirname "$(readlink -f "$(command -v node)")")")" \
    --module_name=tfjs_binding --module_path="$tfjs_package/lib/napi-v8" --napi_build_version=8
fi

ln -sfn "$tfjs_package" node_modules/@tensorflow/tfjs-node-gpu
export GPUJS_SCRIPT="$tfjs_peers/node_modules/gpu.js/dist/gpu-browser.js"
export TF_CPP_MIN_LOG_LEVEL=2
