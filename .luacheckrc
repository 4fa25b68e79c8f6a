std = "lua51"
include_files = {"slurm-config/**/*.lua", "src/**/*.lua"}

-- Slurm provides one table, and calls global functions whose arguments it fixes.
read_globals = {"slurm"}

files["slurm-config/*.lua"] = {
    unused_args = false,
    globals = {
        "slurm_bb_data_in", "slurm_bb_data_out", "slurm_bb_get_status", "slurm_bb_job_process",
        "slurm_bb_job_teardown", "slurm_bb_paths", "slurm_bb_pools", "slurm_bb_post_run", "slurm_bb_pre_run",
        "slurm_bb_real_size", "slurm_bb_setup", "slurm_bb_test_data_in", "slurm_bb_test_data_out",
        "slurm_job_modify", "slurm_job_submit",
    },
}
