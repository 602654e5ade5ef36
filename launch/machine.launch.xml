<!-- What each machine of a bench needs before its nodes. -->
<launch>
  <arg name="namespace" default="" description="Keeps this bench's topics apart from another's."/>
  <arg name="local" default="true" description="Keep all ROS traffic on this machine."/>

  <set_env if="$(var local)" name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="LOCALHOST"/>
  <set_env if="$(var local)" name="FASTDDS_DEFAULT_PROFILES_FILE" value="$(dirname)/../config/fastdds.xml"/>
  <set_env if="$(var local)" name="FASTRTPS_DEFAULT_PROFILES_FILE" value="$(dirname)/../config/fastdds.xml"/>
  <!-- The arrays are small, and idle BLAS threads would only spin. -->
  <set_env name="OPENBLAS_NUM_THREADS" value="1"/>
  <!-- Lets a node that is respawned find out what this launch was doing. -->
  <set_env name="TDBKT_BENCH" value="/$(var namespace)"/>

  <node pkg="ros_tdbkt" exec="session_end" output="screen" on_exit="shutdown"/>
</launch>
