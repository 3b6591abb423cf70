"""Binder has 2 GB and a lesson's kernel up to 400 MB, so stop those of closed notebooks."""

c = get_config()  # noqa: F821

c.MappingKernelManager.cull_idle_timeout = 60
c.MappingKernelManager.cull_interval = 20
c.MappingKernelManager.cull_connected = False  # an open notebook keeps its kernel, however idle
