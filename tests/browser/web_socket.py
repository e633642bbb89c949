"""As much of a WebSocket client (RFC 6455) as it takes to exchange text with a program on this machine."""

import base64
import os
import socket
import struct

FINAL, TEXT, CLOSE, MASKED = 0x80, 0x1, 0x8, 0x80


class WebSocket:
    def __init__(self, port, path, patience):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=patience)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = b""
        key = base64.b64encode(os.urandom(16)).decode()
        self.socket.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: "
                            f"Upgrade\r\nSec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode())
        answer = b""
        while not answer.endswith(b"\r\n\r\n"):
            answer += self.read(1)
        assert answer.startswith(b"HTTP/1.1 101"), answer

    def close(self):
        self.socket.close()

    def read(self, count):
        while len(self.unread) < count:
            more = self.socket.recv(1 << 20)
            assert more, "the other end has closed"
            self.unread += more
        taken, self.unread = self.unread[:count], self.unread[count:]
        return taken

    def send(self, text):
        mask = b"mask"  # A client has to have one, against proxies, of which there are none here.
        data = bytes(byte ^ mask[i % 4] for i, byte in enumerate(text.encode()))
        size = (struct.pack("!B", MASKED | len(data)) if len(data) < 126 else
                struct.pack("!BH", MASKED | 126, len(data)) if len(data) < 1 << 16 else
                struct.pack("!BQ", MASKED | 127, len(data)))
        self.socket.sendall(bytes([FINAL | TEXT]) + size + mask + data)

    def receive(self):
        message, head = b"", 0
        while not head & FINAL:
            head, size = self.read(2)
            assert head & 0xf != CLOSE, "the other end has closed"
            if size >= 126:
                size = int.from_bytes(self.read(2 if size == 126 else 8), "big")
            message += self.read(size)
        return message.decode()
