// The CUDA back end. Each run of launches is one graph, on the default stream of the first card.
#include <cuda_runtime.h>
#include <stdlib.h>

#include "gpu/backend/backend.h"

struct chain_graph {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaGraphNode_t nodes[BB_MOST_LAUNCHES];
};

static const char *reason_for(cudaError_t error) {
    return error == cudaSuccess ? NULL : cudaGetErrorString(error);
}

static __global__ void do_nothing() {}

// A card too old for the compiled code shows itself only when a kernel is launched.
static const char *open_card(void **) {
    do_nothing<<<1, 1>>>();
    const cudaError_t launched = cudaGetLastError();
    return reason_for(launched != cudaSuccess ? launched : cudaDeviceSynchronize());
}

static void *allocate(void *, size_t bytes, bb_filling filling) {
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) == cudaSuccess &&
        (filling == BB_UNSET || cudaMemset(memory, 0, bytes) == cudaSuccess)) {
        return memory;
    }
    cudaFree(memory);
    cudaGetLastError();  // so that the next device's first launch does not report this
    return NULL;
}

static size_t free_bytes(void *) {
    size_t unused = 0, total = 0;
    cudaMemGetInfo(&unused, &total);
    return unused;
}

static void release(void *memory) {
    cudaFree(memory);
}

static const char *copy(void *, void *to, const void *from, size_t bytes, bool to_device) {
    return reason_for(
        cudaMemcpy(to, from, bytes, to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost));
}

// The runtime copies what `arguments` point to.
static cudaKernelNodeParams node_for(const bb_launch *launch, void *arguments[2]) {
    const bb_shape shape = launch->kernel->shape;
    const bb_range range = launch->range;
    const int threads = shape == BB_SHAPE_COLUMNS ? BB_COLUMN_THREADS
                        : shape == BB_SHAPE_TASKS ? 1
                                                  : BB_BLOCK_THREADS;
    const int blocks = shape == BB_SHAPE_GROUPS ? range.nx : (range.nx * range.ny + threads - 1) / threads;
    arguments[0] = (void *)launch->args;
    arguments[1] = (void *)&launch->range;
    cudaKernelNodeParams node = {};
    node.func = (void *)launch->kernel->cuda_function();
    node.gridDim = dim3(blocks, shape == BB_SHAPE_CELLS ? range.nz : 1);
    node.blockDim = dim3(threads);
    node.kernelParams = arguments;
    return node;
}

static const char *make_graph(const bb_launch *launches, int count, void **graph) {
    chain_graph *made = (chain_graph *)calloc(1, sizeof *made);
    if (!made) return "out of memory";
    *graph = made;
    cudaError_t error = cudaGraphCreate(&made->graph, 0);
    for (int n = 0; error == cudaSuccess && n < count; n++) {
        void *arguments[2];
        const cudaKernelNodeParams node = node_for(&launches[n], arguments);
        error = cudaGraphAddKernelNode(&made->nodes[n], made->graph, n ? &made->nodes[n - 1] : NULL,
                                       n ? 1 : 0, &node);
    }
    return reason_for(error != cudaSuccess ? error
                                           : cudaGraphInstantiateWithFlags(&made->ready, made->graph, 0));
}

static const char *change_graph(void *graph, int n, const bb_launch *launch) {
    const chain_graph *made = (const chain_graph *)graph;
    void *arguments[2];
    const cudaKernelNodeParams node = node_for(launch, arguments);
    return reason_for(cudaGraphExecKernelNodeSetParams(made->ready, made->nodes[n], &node));
}

static const char *start_graph(void *, void *graph) {
    return reason_for(cudaGraphLaunch(((const chain_graph *)graph)->ready, 0));
}

// One that is running is freed when it ends.
static void drop_graph(void *graph) {
    chain_graph *made = (chain_graph *)graph;
    if (made->ready) cudaGraphExecDestroy(made->ready);
    if (made->graph) cudaGraphDestroy(made->graph);
    free(made);
}

static const bb_graph_calls graphs = {make_graph, change_graph, start_graph, drop_graph};

extern "C" const bb_backend bb_cuda_backend = {"cuda", open_card, NULL,    allocate,  release,
                                               copy,   NULL,      &graphs, free_bytes};
