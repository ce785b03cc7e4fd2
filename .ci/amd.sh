# shellcheck shell=bash
# Compiles every kernel to code objects for AMD GPUs. Nothing runs them.

# Prints the sets of definitions that the library builds the kernel file $1 with, one to a line.
variants_of() {
  case ${1##*/} in
    mesh_rays.cl) printf -- '-DGROUP_SIZE=64 -DTEAM=0 -DPURPOSE=%s -DDOUBLES=1\n' 0 1 2
      echo '-DGROUP_SIZE=32 -DTEAM=1 -DPURPOSE=2 -DDOUBLES=1 -DFILTERED=1' ;;&
    *_rays.cl) printf -- '-DGROUP_SIZE=64 -DTEAM=0 -DPURPOSE=%s\n' 0 1 2
      printf -- '-DGROUP_SIZE=32 -DTEAM=1 -DPURPOSE=%s\n' 0 1 2
      echo '-DGROUP_SIZE=64 -DTEAM=0 -DPURPOSE=0 -DFILTERED=1 -DFROM_BEHIND=1'
      echo '-DGROUP_SIZE=32 -DTEAM=1 -DPURPOSE=2 -DFILTERED=1' ;;
    scan.cl) printf -- '-DGROUP_SIZE=256 -DTOTAL=%s\n' uint ulong ;;
    sort.cl) echo '-DGROUP_SIZE=256 -DSORT_ITEMS=16' ;;
    nearest.cl) printf -- '-DGROUP_SIZE=64 -DDIMENSIONS=%s -DSLOTS=8\n' 2 3 ;;
    spatial_order.cl | point_tree.cl | neighbor_*.cl) printf -- '-DGROUP_SIZE=256 -DDIMENSIONS=%s\n' 2 3 ;;
    *) echo '-DGROUP_SIZE=256' ;;
  esac
}

stage_amd() {
  install_packages clang-15 lld-15 llvm-15 rocm-device-libs
  local bitcode file target variant local_memory object=${scratch:?}/kernel.hsaco
  bitcode=$(dirname "$(dpkg-query --listfiles rocm-device-libs | grep '/ocml\.bc$')")
  for file in cl/*/*.cl; do
    while read -ra variant; do
      # Waves of 64 and of 32.
      for target in gfx906 gfx1030; do
        quietly clang-15 -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu="$target" -O3 -Werror \
          --rocm-device-lib-path="$bitcode" -cl-fp32-correctly-rounded-divide-sqrt -Icl \
          -DDEVICE_CPU=0 -DDEVICE_NVIDIA=0 -DCORRECTLY_ROUNDED=1 "${variant[@]}" "$file" -o "$object"
        local_memory=$(llvm-readelf-15 --notes "$object" |
          awk '/\.group_segment_fixed_size:/ { print $NF }' | sort -n | tail -n 1)
        ((local_memory <= 32768)) || die "$file ${variant[*]} takes $local_memory bytes of local memory"
      done
    done < <(variants_of "$file")
    echo "compiled $file"
  done
}
