from webtoskill.scheduling.node import Node, node_for


def test_a_new_node_takes_its_share_of_hosts_and_no_other_host_moves():
    three = [Node(f"http://node{number}:6800/") for number in range(3)]
    four = [Node("http://new:6800/"), *reversed(three)]
    sites = [f"https://docs{number}.example/" for number in range(1000)]
    moved = [node_for(site, four) for site in sites if node_for(site, four) != node_for(site, three)]
    assert set(moved) == {four[0]}
    assert 200 < len(moved) < 300
    assert all(node_for(site, four) == node_for(site.replace("https://", "http://www.") + "a", four) for site in sites)
    assert Node.parse(" ops:pw@NODE0:6800") == three[0]
