<!-- The camera and the detector alone, for a machine of their own. Only boards and previews leave it. -->
<launch>
  <arg name="config" default="" description="A directory with this bench's bench.yaml."/>
  <arg name="camera" default="" description="kinect, webcam, or a photo or video; by default bench.yaml's."/>
  <arg name="corners" default="" description="Pixels of pegs A1, A10, G10 and G1; by default bench.yaml's."/>

  <include file="$(dirname)/machine.launch.xml"/>
  <set_env unless="$(var local)" name="FASTDDS_DEFAULT_PROFILES_FILE"
           value="$(dirname)/../config/fastdds_network.xml"/>
  <set_env unless="$(var local)" name="FASTRTPS_DEFAULT_PROFILES_FILE"
           value="$(dirname)/../config/fastdds_network.xml"/>

  <node pkg="ros_tdbkt" exec="camera" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="config" value="$(var config)" type="str"/>
    <param name="source" value="$(var camera)" type="str"/>
  </node>

  <node pkg="ros_tdbkt" exec="board_detector" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="config" value="$(var config)" type="str"/>
    <param name="corners" value="$(var corners)" type="str"/>
  </node>
</launch>
