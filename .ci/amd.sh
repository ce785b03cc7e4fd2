# shellcheck shell=bash
# Compiles every program that an AMD GPU would get to code objects. Nothing runs them.

# Each target, and the work-items of its wave. The first gets every program, and the others those
# that are hot or need many registers, in their plain form.
amd_targets=(gfx942:64 gfx906:64 gfx90a:64 gfx1030:32 gfx1100:32 gfx1201:32)
amd_hot='/(rays-mesh_rays|assembly-rays.*FAST|distances-|neighbors-nearest|primitives-sort|tree-triangle_tree|frames-frames)'
amd_plain_lacks='DOUBLES|FILTERED|FROM_BEHIND|ORIENTED|DIMENSIONS=2'

# Kernels that hold both a traversal's stack and the integers of an exact test.
amd_exact_traversals='(closest|any|list)_(instance_)?hits|count_(instance_|run_)?crossings|mark_(surface|instance)_cells|sum_(solid|instance)_angles|cast_wall_probes'

# Kernel files that only a CPU gets.
amd_never_gets=(primitives/serial_sort.cl tree/wide_packs.cl rays/wide_rays.cl assembly/wide_rays.cl)

# Has kerf write to the folder $1 the programs of a device that poses as an AMD GPU. The device is
# Oclgrind, which compiles far sooner than PoCL; see under_oclgrind for its options.
amd_programs() (
  cd build-test/test/shims || return # LD_PRELOAD takes no spaces.
  # shellcheck disable=SC2016  # Oclgrind sets LD_PRELOAD, and the pose must come before that.
  KERF_DEVICE=Oclgrind KERF_CACHE_DIR=$1.cache quietly oclgrind \
    --build-options '-cl-opt-disable -Dalways_inline=' \
    bash -c 'LD_PRELOAD="./pose_as_amd.so $LD_PRELOAD" exec "$@"' - ../../kerf kernels -o "$1"
)

# Fails unless the programs in the folder $1 have every kernel file, and every switch both ways.
expect_every_program() {
  local file switch advice="make a registration in lib/operations need it"
  for file in cl/*/*.cl; do
    file=${file#cl/}
    [[ " ${amd_never_gets[*]} " == *" $file "* ]] ||
      grep -qxF "#line 1 \"$file\"" "$1"/*.cl || die "no program is built from cl/$file: $advice"
  done
  # A switch is a macro that the library defines by name, or that a kernel tests and none defines.
  # Those that follow from the device alone have one value here, or none.
  local named tested values
  named=$(grep -rhoP --exclude-dir=io --include='*.[ch]pp' '([" ]-D|Switch<[^>]+> \w+\{")\K\w+' lib)
  tested=$(grep -rhE '^ *# *(if|elif)' cl | sed 's|//.*||' | grep -oE '\b[A-Z][A-Z_0-9]+\b')
  named+=$'\n'$(grep -vxFf <(grep -rhoP '^ *# *define +\K\w+' cl) <<<"$tested")
  while read -r switch; do
    grep -qE -- "-D${switch}[= ]" "$1"/*.options || die "no program defines $switch: remove it, or $advice"
    grep -qx "$switch" <<<"$tested" || continue
    values=$(grep -lw "$switch" "$1"/*.cl | sed 's/cl$/options/' |
      xargs -d '\n' sed -E "s/.* (-D$switch(=[^ ]*)?) .*/\1/; t; s/.*//" | sort -u | wc -l)
    ((values > 1)) || die "$switch has one value in all programs that test it: $advice"
  done < <(sort -u <<<"$named" | grep -vxE 'DEVICE_.*|CORRECTLY_ROUNDED|LANES')
}

# usage: amd_compile TARGET:WAVE SOURCE
# Prints a line for each kernel: see the heading in stage_amd.
amd_compile() {
  local program=${2%.cl} target=${1%:*} options
  # A cooperative kernel's group is one wave. No other program depends on the wave.
  read -ra options < <(sed "s/ -w / /; /-DCOOPERATIVE/s/-DGROUP_SIZE=64/-DGROUP_SIZE=${1#*:}/" "$program.options")
  # Clang 19 declines some requests to unroll by a factor, which are only hints.
  quietly clang-19 -x cl -target amdgcn-amd-amdhsa -mcpu="$target" -O3 -Werror -Wno-unused-function \
    -Wno-pass-failed --rocm-device-lib-path="${amd_bitcode:?}" "${options[@]}" "$2" -o "$program.$target.hsaco"
  llvm-readelf-19 --notes "$program.$target.hsaco" | awk -v target="$target" -v program="${program##*/}" '
    NF > 1 { value[$(NF - 1)] = $NF }
    $1 == ".wavefront_size:" {
      sub(/\.kd$/, "", value[".symbol:"])
      print target, value[".symbol:"], value[".vgpr_count:"], value[".vgpr_spill_count:"],
        value[".sgpr_count:"], value[".sgpr_spill_count:"], value[".private_segment_fixed_size:"],
        value[".group_segment_fixed_size:"], program
      ++kernels
    }
    END { exit !kernels }' || die "found no kernel in $program.$target.hsaco"
}

# Fails if a kernel in the table $1 spills a vector register, or has too much local memory. Scalar
# registers spill into lanes of vector registers, not into memory.
expect_no_spills() {
  awk 'NR == 1 { print; next } NF != 9 || $4 > 0 || $8 > 32768 { print; found = 1 } END { exit found }' \
    "$1" >"$1.faults" || die "spills, or more than 32 KiB of local memory:"$'\n'"$(<"$1.faults")"
}

# Prints the scratch accesses in the code objects $@ whose base register was last set by adding a
# negative constant. Hardware before gfx12 takes a base as unsigned. s32 is the stack pointer.
negative_scratch_bases() {
  llvm-objdump-19 --disassemble --no-show-raw-insn "$@" | awk '
    /file format/ { file = $1 }
    { sub(/ *\/\/.*/, ""); gsub(/,/, "") }
    $1 ~ /^scratch_/ { for (i = 2; i <= NF; ++i) if ($i ~ /^s[0-9]+$/ && $i != "s32" && negative[$i]) print file, $0; next }
    $1 !~ /^s_cmp/ { negative[$2] = $1 ~ /^s_(add|mov)k?_/ && $NF ~ /^(-|0xffff....$)/ || $1 ~ /k_i32$/ && $NF ~ /^0x[89a-f]...$/ }'
}

# Fails if the code objects in the folder $1 have such a base, or if one that was planted is missed.
expect_no_negative_bases() {
  local found program=$1/distances-closest_points.GROUP_SIZE=64
  found=$(negative_scratch_bases "$1"/*.gfx942.hsaco "$1"/*.gfx1100.hsaco)
  [[ ! $found ]] || die "negative bases of scratch addresses:"$'\n'"$found"

  sed 's|(at - LOCAL_STACK \* STACK_STEP) / STACK_STEP|at / STACK_STEP - LOCAL_STACK|
    s|^#if KEEPS_DEPTHS && !DEVICE_CPU.*|#if 0|' "$program.cl" >"$1-planted.cl"
  cp "$program.options" "$1-planted.options"
  amd_compile gfx942:64 "$1-planted.cl" >/dev/null
  [[ $(negative_scratch_bases "$1-planted.gfx942.hsaco") ]] || die "a planted negative base was missed"
}

# Fails if a kernel in the table $1 has too much scratch: see docs/contributing/amd.md.
expect_little_scratch() {
  awk -v exact="^($amd_exact_traversals)\$" '
    NR == 1 { print; next }
    $9 !~ /DOUBLES/ && $7 >= ($2 ~ exact ? 689 : 512) { print; found = 1 }
    END { exit found }' "$1" >"$1.faults" || die "too much scratch:"$'\n'"$(<"$1.faults")"
}

stage_amd() {
  install_packages clang-19 lld-19 llvm-19
  build_checked
  local folder=${scratch:?}/amd table=build-test/amd-kernels.txt target source
  from_conda_forge "$folder-libraries" --no-deps rocm-device-libs=6.4.3
  amd_programs "$folder"
  expect_every_program "$folder"

  local -x amd_bitcode=$folder-libraries/lib/amdgcn/bitcode
  export -f amd_compile quietly die
  echo target kernel vgprs vgpr_spills sgprs sgpr_spills scratch local program >"$table"
  for target in "${amd_targets[@]}"; do
    for source in "$folder"/*.cl; do
      if [[ $target == "${amd_targets[0]}" ]] || [[ $source =~ $amd_hot && ! $source =~ $amd_plain_lacks ]]; then
        printf '%s\0' "$target" "$source"
      fi
    done
  done | xargs -0 -n 2 -P "$(job_count)" bash -o pipefail -c 'amd_compile "$@"' amd | sort >>"$table"
  expect_no_spills "$table"
  expect_little_scratch "$table"
  expect_no_negative_bases "$folder"
  llvm-objdump-19 --disassemble "$folder"/primitives-sort.*.gfx906.hsaco | grep mbcnt_hi >/dev/null ||
    die "the sort should vote through AMD's builtins"
  echo "compiled $(($(wc -l <"$table") - 1)) kernels; their registers and memory are in $table"
}
