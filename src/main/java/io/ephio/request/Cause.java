package io.ephio.request;

/** Why a request is refused. {@code ephio check} and {@code sbatch} fill in the same templates. */
enum Cause {
    TOO_LONG("the request is longer than the limit of %s bytes"),
    TOO_MANY_SERVICES("the request has more than the limit of %s services"),
    TOO_MANY_TRANSFERS("the request has more than the limit of %s transfers"),
    MORE_PROBLEMS("there are more problems; 'ephio check' lists all of them"),
    EMPTY("the request asks for nothing; write, for example, #EPHIO scratch size=500GB"),
    CONTROL_CHARACTER("a directive has a control character"),
    SLURM_KEY("Slurm takes 'capacity=' for itself anywhere in a directive; ephio's key is 'size='"),
    NO_SPACE("#EPHIO must be followed by a plain space"),
    OPEN_QUOTE("a quote (%s) is never closed"),
    STRAY_BACKSLASH("'\\' continues a directive only as the last character of its line"),
    NOT_ASCII("'%s' has a character that is not ASCII, such as a no-break space or a curly quote"),
    MISSPELT("unknown %s '%s'; did you mean '%s'?"),
    UNKNOWN("unknown %s '%s'; use one of %s"),
    NOT_A_PAIR("'%s' is not key=value; put no space around '=', and quote a value that has spaces"),
    SECOND_VERB("'%s' starts another statement; put ';' before it, or give it its own line"),
    REPEATED_KEY("'%s' is given twice"),
    MISSING_KEY("'%s=' is missing"),
    BAD_NAME("'%s' must be %s"),
    LONG_NAME("'%s' is longer than the limit of %s characters"),
    SAME_NAME("two services have one name: '%s' and '%s' would both set %s; give one another name="),
    RESERVED_NAME("the name '%s' would set %s, which is one of ephio's own settings"),
    NOT_IN_A_SERVICE("'%s' must be SERVICE:path, such as scratch:data"),
    NO_SERVICES("'%s' names a service, but the request has none"),
    IN_A_SERVICE("'%s' is in a service, but must be outside; write './' first if it is a file's name"),
    DATASET_TRANSFER("'%s' is a dataset, which is read-only and takes no transfers"),
    LEAVES_SERVICE("'%s' has '..', which could lead out of the service"),
    UNKNOWN_PLACEHOLDER(
            "unknown placeholder '%s'; use one of %%j, %%A, %%a, %%u, %%x, %%N, or %%%% for a percent sign"),
    UNKNOWN_VARIABLE("'%s' cannot be expanded, as no shell reads a directive; only ~, $HOME and $USER are understood"),
    OTHER_HOME("'%s' starts with another user's home; write the full path"),
    HOME_IN_SERVICE("'%s' has no meaning inside a service"),
    NODE_IN_STAGE_IN("%%N cannot be used in a stage-in: data is staged before the job's nodes are known"),
    NODE_WITHOUT_SCRATCH("%%N stands for a node, so it needs a stage-out from a scratch service");

    private final String template;

    Cause(String template) {
        this.template = template;
    }

    String template() {
        return template;
    }
}
