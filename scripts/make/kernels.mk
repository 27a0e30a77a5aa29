# Checks of the kernels that need more than a CPU's OpenCL driver.
.PHONY: test-oclgrind test-gpu

$(BUILD)/boids-untried: $(call objects,tests/oclgrind/no_trial.c $(call sources,src/cli)) $(BUILD)/libboids.a
	$(LINK) -Wl,--wrap=driver_trial_run $^ -o $@ $(ENGINE_LIBS) $(COMMON_LIBS)

test-oclgrind: $(BUILD)/boids-untried ## Run both walks under Oclgrind, which finds data races and bad accesses
	scripts/install-packages oclgrind
	tests/oclgrind/run $<

GPU_TESTS := @(engine|walks|short_paths|rules_chained_steps|pinned|function_bits|physics_gpu_walk)/*
test-gpu: test-programs ## Check the walks, the physics, the pinned hashes and every scenario on this machine's GPU
	BOIDS_TEST_DEVICE=gpu tests/drivers/run $(BUILD) '$(GPU_TESTS)' $(DRIVER_SCENARIOS)
