/* Gives sbatch, srun and salloc the flag --ephio. It only carries the text: job_submit.lua makes a request of it. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <slurm/slurm.h>
#include <slurm/spank.h>

SPANK_PLUGIN(ephio, 1)

/* Agreed with lua/ephio/submit.lua. */
#define FLAG "EPHIO_FLAG"
#define PROBE "EPHIO_PROBE=1"
#define PROBE_ANSWER 17744

static char *flags;

/* Asks whether a job would run, which submits nothing. ephio's part of job_submit.lua stops it with its own status. */
static int check_controller(void)
{
    job_desc_msg_t probe;
    will_run_response_msg_t *forecast = NULL;

    slurm_init_job_desc_msg(&probe);
    probe.user_id = getuid();
    probe.group_id = getgid();
    probe.time_limit = 1;
    probe.work_dir = "/";
    probe.spank_job_env = (char *[]){PROBE};
    probe.spank_job_env_size = 1;
    if (slurm_job_will_run2(&probe, &forecast) == SLURM_SUCCESS) {
        slurm_error("ephio: this site's job_submit.lua does not take --ephio; write --bb='#EPHIO ...' instead");
        return -1;
    }
    if (errno != PROBE_ANSWER)
        slurm_info("ephio: cannot tell whether this site's job_submit.lua takes --ephio: %s", slurm_strerror(errno));
    return 0;
}

/* Slurm would keep only the last of several flags. */
static int add_flag(int value, const char *text, int remote)
{
    char *earlier = flags;

    if (remote)
        return 0;
    if (spank_context() == S_CTX_LOCAL && getenv("SLURM_JOB_ID")) {
        slurm_info("ephio: a step uses the storage of its job; --ephio adds none here");
        return 0;
    }
    if (!earlier && check_controller() != 0)
        return -1;
    if (asprintf(&flags, "%s%s\n", earlier ? earlier : "", text) < 0)
        return -1;
    free(earlier);
    return 0;
}

static struct spank_option option = {
    .name = "ephio",
    .arginfo = "REQUEST",
    .usage = "storage for the job, such as 'scratch size=1TB; shared size=2TB'",
    .has_arg = 1,
    .cb = add_flag,
};

int slurm_spank_init(spank_t spank, int count, char **arguments)
{
    /* Through this, Slurm hands a job's flag down to every command in it, and so to the jobs that it submits. */
    unsetenv("SLURM_SPANK__SLURM_SPANK_OPTION_ephio_ephio");
    return spank_option_register(spank, &option) == ESPANK_SUCCESS ? 0 : -1;
}

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments)
{
    if (flags)
        return spank_job_control_setenv(spank, FLAG, flags, 1) == ESPANK_SUCCESS ? 0 : -1;
    if (!spank_remote(spank))
        spank_job_control_unsetenv(spank, FLAG);
    return 0;
}
