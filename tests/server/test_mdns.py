import ifaddr

from deadheat_server.gateway.mdns import lan_addresses


def test_the_address_to_read_out_is_on_the_real_adapter(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "eth1": "169.254.3.4",
        "wlan0": "10.0.0.7",
    }
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    found[-1].ips.append(ifaddr.IP(("fe80::1", 0, 2), 64, "wlan0"))
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert lan_addresses(7457) == ("10.0.0.7", "169.254.3.4", "192.168.56.1", "172.17.0.1")
    assert lan_addresses(7458)[0] == "10.0.0.7:7458"
