# What the scripts that start servers share. Each server logs to a file in $scratch.

install_debian_packages() {
    local missing=()
    for package in "$@"; do
        dpkg -s "$package" &>/dev/null || missing+=("$package")
    done
    if ((${#missing[@]})); then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

wait_for() {
    for _ in $(seq 150); do
        "$@" &>/dev/null && return
        sleep 0.2
    done
    tail "$scratch"/*.log >&2
    echo "no answer from: $*" >&2
    return 1
}

stop() {
    jobs -p | xargs -r kill
    wait
    rm -rf "$scratch"
}
