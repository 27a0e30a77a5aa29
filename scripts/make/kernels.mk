# Checks of the kernels that need more than a CPU's OpenCL driver.
.PHONY: test-oclgrind test-gpu
test-oclgrind: $(BUILD)/boids ## Run both walks under Oclgrind, which finds data races and bad accesses
	scripts/install-packages oclgrind
	tests/oclgrind/run $(BUILD)/boids

test-gpu: all $(BUILD)/boids-tests ## Check the walks, the physics and the pinned hashes on this machine's GPU
	BOIDS_TEST_DEVICE=gpu $(BUILD)/boids-tests --jobs 1 --filter '@(engine|walks|pinned|physics_gpu_walk)/*'
