"""A strict stand-in for Maya, written from its documentation. `fakes.maya_session` installs it.

`_engine` is the scene and its evaluation; the public modules are the only ways in. Whatever is not
modelled raises, rather than passing in silence.
"""
