#!/bin/bash
# The modelled drives against their parameters, under plain fio, and how steady drive-time is.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

RUNTIME=${RUNTIME:-4}
# Name, fio's rw and bytes a request. Each runs at depth 1 and 32.
LOADS=('random-read randread 4096' 'random-write randwrite 4096' 'read read 1048576' 'write write 1048576')

# Usage: write_job NAME OPTION...; all jobs use one file that nearly fills the drive.
write_job() {
	# shellcheck disable=SC2016 # fio expands it
	printf '%s\n' "[$1]" 'directory=${FIOTREE_DIR}' filename=file size=1950m ioengine=libaio \
		direct=1 end_fsync=1 zero_buffers "${@:2}" >"$1.fio"
}

write_matrix() {
	local load name rw bytes depth phases=''

	write_job fill rw=write bs=1m
	for load in "${LOADS[@]}"; do
		read -r name rw bytes <<<"$load"
		for depth in 1 32; do
			phases+=" $name-$depth.fio"
			write_job "$name-$depth" "rw=$rw" "bs=$bytes" "iodepth=$depth" norandommap \
				time_based "runtime=$RUNTIME"
		done
	done
	cat >rates.ini <<-END
		[matrix]
		phases = fill $phases
		repeats = 1
		type = ext4
		mkfs = -O ^has_journal,sparse_super2,^resize_inode -N 64 -m 0
		image = 2G
		image_dir = $PWD
		drive = $1
		[phase fill]
		job = fill.fio
		timed = no
	END
}

# Usage: predict RW BYTES DEPTH; prints requests a second, from the parameters alone.
predict() {
	local parameters

	mapfile -t parameters < <(jq -r '.cells[0].drive_parameters | to_entries[] |
		"-v\(.key)=\(.value)"' results/manifest.json)
	awk "${parameters[@]}" -v rw="$1" -v bytes="$2" -v depth="$3" '
		function abs(x) { return x < 0 ? -x : x }
		function min(a, b) { return a < b ? a : b }
		# The mean time to the nearest of n random places, each replaced when it is reached.
		function nearest_of(n,   p, place, angle, head, turned, step, i, best, least, t, sum) {
			p = (sqrt(1 + 8 * (seek_max_ns - seek_min_ns) / (seek_ns - seek_min_ns)) - 3) / 2
			for (i = 0; i < n; i++) { place[i] = rand(); angle[i] = rand() }
			for (step = 0; step < 5000; step++) {
				least = 1e18
				for (i = 0; i < n; i++) {
					t = seek_min_ns + (seek_max_ns - seek_min_ns) * abs(place[i] - head) ^ p
					t += turn * ((angle[i] - turned - t / turn + 100) % 1)
					if (t < least) { least = t; best = i }
				}
				sum += least; head = place[best]; turned = angle[best]
				place[best] = rand(); angle[best] = rand()
			}
			return sum / step
		}
		BEGIN {
			srand(1)
			writes = rw ~ /write/
			rate = name == "ssd" && writes ? write_rate_bytes_per_s : rate_bytes_per_s
			ns = 1e9 * bytes / rate
			if (name == "ssd") {
				if (rw == "randwrite") ns = 1e9 * bytes / random_write_rate_bytes_per_s
				latency = writes ? write_latency_ns : read_latency_ns
				print min(1e9 / ns, 1e9 * min(depth, parallel) / (latency + ns))
				exit
			}
			turn = 60e9 / rpm
			# The next request is chosen before the host has replaced the last one.
			if (rw == "randwrite") ns += nearest_of(segments + 1)
			else if (rw == "randread" && depth > 1) ns += nearest_of(min(depth - 1, queue))
			else if (rw == "randread") ns += overhead_ns + seek_ns + turn / 2
			print 1e9 / ns
		}'
}

show_rates() {
	local load name rw bytes depth number=0 sample=results/samples/c001-r01

	printf '\n%-28s%11s%18s%18s\n' "$1, requests a second" predicted 'by fio' 'by drive-time'
	for load in "${LOADS[@]}"; do
		read -r name rw bytes <<<"$load"
		for depth in 1 32; do
			jq -r --argjson n $((number++)) '.phases[$n] | .fio_output, .drive.busy_ns' \
				$sample/sample.json >phase
			jq -r --argjson busy "$(tail -1 phase)" '.jobs[0] | [.read.iops + .write.iops,
				(.read.total_ios + .write.total_ios) * 1e9 / $busy] | @tsv' \
				"$sample/$(head -1 phase)" |
				awk -v title="$name $((bytes / 1024))K, depth $depth" \
					-v p="$(predict "$rw" "$bytes" $depth)" '{
					printf "%-28s%11.1f%11.1f %5.2fx%11.1f %5.2fx\n", title, p, $1, $1 / p, $2, $2 / p }'
		done
	done
}

ranges() {
	fiotree-report --format json --metric "$1" results | jq -r '.cells[] |
		["\(.axes.drive) \(.axes.phase)", 100 * ((.values | max) - (.values | min)) / .median] | @tsv'
}

# One layout takes one UUID and hash seed, and one CPU that allocates: ext4 keeps a pool of blocks
# for each. It would also read its bitmaps at a random moment after each mount.
show_steadiness() {
	local id=11111111-2222-4333-8444-555555555555

	cat >steady.ini <<-END
		[matrix]
		phases = extract read delete
		source = gen:pkgsrc,entries=200
		repeats = $PAIRS
		type = ext4
		image = 1G
		image_dir = $PWD
		mkfs = -U $id -E hash_seed=$id
		mount = nodelalloc,no_prefetch_block_bitmaps
		fio = cpus_allowed=0
		[drive hdd]
		drive = hdd
		[drive hdd-2001]
		drive = hdd-2001
		[drive ssd-dirsync]
		drive = ssd
		mount = dirsync
	END
	run_matrix steady.ini
	printf '\n%-28s%14s%14s\n' 'range of samples / median' drive-time total
	paste <(ranges drive-time) <(ranges total | cut -f2) |
		awk -F '\t' '{ printf "%-28s%13.1f%%%13.1f%%\n", $1, $2, $3 }'
}

for drive in ${DRIVES-hdd hdd-2001 ssd}; do
	write_matrix "$drive"
	run_matrix rates.ini
	show_rates "$drive"
done
show_steadiness
