import subprocess
import sys

from engine.tokens import count_tokens


def test_counts_with_no_network_and_without_importing_litellm(tmp_path):
    program = (
        "import socket, sys; socket.socket.connect = socket.getaddrinfo = None\n"
        "from engine.tokens import count_tokens\n"
        "print(count_tokens('hello world'), 'litellm' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True)
    assert done.stdout == "2 False\n", done.stderr


def test_special_tokens_and_huge_runs_are_counted_as_text():
    assert count_tokens("<|endoftext|>") > 1
    assert count_tokens(" " * 1_000_000) > 0
    assert count_tokens("hello " * 5000) == 5001
