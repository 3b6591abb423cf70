"""Binder has 2 GB and a lesson's kernel about 400 MB, so stop those of closed notebooks."""

from datetime import UTC, datetime

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager


class IdleOnceClosed(AsyncMappingKernelManager):
    """Count idle time from the disconnection, so that a kernel outlives a page reload."""

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)
        if kernel_id in self:
            self.get_kernel(kernel_id).last_activity = datetime.now(UTC)


c = get_config()  # noqa: F821

c.ServerApp.kernel_manager_class = IdleOnceClosed
c.MappingKernelManager.cull_idle_timeout = 25  # longer, and a quick skim of the lessons passes 2 GB
c.MappingKernelManager.cull_interval = 2
c.MappingKernelManager.cull_connected = False  # an open notebook keeps its kernel, however idle
