"""One archive with the objects of a C++ library and of all that it depends on here."""

def _static_library_impl(ctx):
    objects = [
        object
        for linked in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
        for library in linked.libraries
        for object in library.pic_objects
    ]
    archive = ctx.actions.declare_file(ctx.attr.out)
    ctx.actions.run_shell(
        inputs = objects,
        outputs = [archive],
        arguments = [archive.path] + [object.path for object in objects],
        command = '"${AR:-ar}" qcsD "$@"',  # "q" keeps objects that share a name.
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([archive]))]

static_library = rule(
    _static_library_impl,
    attrs = {
        "library": attr.label(mandatory = True, providers = [CcInfo]),
        "out": attr.string(mandatory = True),
    },
)
