"""What a process listens on."""

from ipaddress import ip_address

import psutil


def listening(process):
    """Pairs of an address and a port. An IPv4 address on an IPv6 socket is given as IPv4."""
    bound = [each.laddr for each in process.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
    return [(ip_address(host.removeprefix("::ffff:")), port) for host, port in bound]
