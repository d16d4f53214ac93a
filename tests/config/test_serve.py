import os
import signal
import socket

from tests.install import responds, wait_for


def is_gone(process):
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_ctrl_c_leaves_no_process(install):
    address = install.serve()
    assert responds(f"{address}/static/site.css")
    [server] = install.processes
    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(15) == 0
    wait_for(lambda: is_gone(server), 10)
    assert "Traceback" not in install.log.read_text()


def test_a_taken_port_is_named(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = install.run("serve", "--port", port, check=False)
    assert done.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{port}" in done.stderr
